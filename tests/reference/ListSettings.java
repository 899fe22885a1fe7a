import java.lang.reflect.Field;
import java.util.Set;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.processors.SetProcessor;

/** Prints each name that SET takes, its type, its default and what its value must be. */
public final class ListSettings {
  public static void main(String[] args) throws Exception {
    Field removed = SetProcessor.class.getDeclaredField("removedConfigs");
    removed.setAccessible(true);
    for (Object name : (Set<?>) removed.get(null)) {
      System.out.println(name + "\tSTRING\t\t");
    }
    for (HiveConf.ConfVars setting : HiveConf.ConfVars.values()) {
      String rule = setting.getValidator() == null ? "" : setting.getValidator().toDescription();
      String value = String.valueOf(setting.getDefaultExpr()).replaceAll("\\s", " ");
      System.out.println(String.join("\t", setting.varname, setting.typeString(), value, rule));
    }
  }
}
