#include "wrapper/stopped_clock.h"

#include <stdlib.h>
#include <time.h>

#include "values/time/timestamp.h"

// Bash imports this function. GNU date counts "-1 day 2021-06-12 08:00:00" from that time, and refuses a text with two
// dates, which needs no clock. It would ignore a weekday beside a date.
#define DATE_FUNCTION                                                                                       \
    "() { local when=now others=() all=(\"$@\"); "                                                          \
    "while (($#)); do case $1 in "                                                                          \
    "-d | --date) when=$2; shift ;; -d*) when=${1#-d} ;; --date=*) when=${1#*=} ;; *) others+=(\"$1\") ;; " \
    "esac; shift; done; "                                                                                   \
    "if [[ ${when,,} =~ (mon([^t]|$)|tue|wed|thu|fri|sat|sun) && ! $when =~ [0-9]{4} ]]; then "             \
    "echo \"date cannot find '$when' while the clock is stopped\" >&2; kill $$; return 1; fi; "             \
    "command date -d \"$when $SKEP_NOW\" \"${others[@]}\" 2> /dev/null || command date \"${all[@]}\"; }"

void wrapper_stop_clock(Arena *arena, const ConnectionOptions *options, Properties *environment) {
    if (!options->fixed_clock)
        return;
    time_t wall = (time_t)timestamp_seconds(*options->fixed_clock);
    // Some tools stop the clock at the present, which the machine's own is near enough to.
    if (llabs(time_zone_to_instant(options->zone, wall) - time(NULL)) < SECONDS_PER_HOUR)
        return;
    struct tm parts;
    char text[sizeof "-2021-06-12 08:00:00"] = "";
    strftime(text, sizeof text, "%F %T", gmtime_r(&wall, &parts));
    properties_set(arena, environment, "SKEP_NOW", string_copy(arena, text));
    properties_set(arena, environment, "BASH_FUNC_date%%", DATE_FUNCTION);
}
