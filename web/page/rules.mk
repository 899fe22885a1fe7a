# The page: its modules and the libraries of web/package.json, bundled by esbuild.

PAGE_MODULES = $(BUILD)/npm/node_modules
PAGE_SOURCES := $(wildcard web/page/*.* web/page/*/*.*) lexer/keywords.def
ESBUILD = NODE_PATH=$(abspath $(PAGE_MODULES)) $(PAGE_MODULES)/.bin/esbuild --bundle --minify --loader:.def=text --log-level=warning

.PHONY: web-page

web-page: $(BUILD)/web/page.js $(BUILD)/web/page-licences.txt

$(PAGE_MODULES)/.package-lock.json: web/package.json web/package-lock.json | $(BUILD)/has-web-packages
	@mkdir -p $(BUILD)/npm
	cp $^ $(BUILD)/npm
	$(call progress,Fetching,the page's libraries)npm ci --prefix $(BUILD)/npm --silent --ignore-scripts --no-audit --no-fund

$(BUILD)/web/page.js: $(PAGE_SOURCES) $(PAGE_MODULES)/.package-lock.json
	@mkdir -p $(@D)
	cp $(addprefix web/page/,index.html frame.html icon.svg) $(@D)
	$(call progress,Bundling,the page)$(ESBUILD) --outdir=$(@D) $(addprefix web/page/,page.js page.css theme.js)

$(BUILD)/web/page-licences.txt: $(PAGE_MODULES)/.package-lock.json
	@mkdir -p $(@D)
	(cd $(PAGE_MODULES) && find . -iname 'licen[cs]e*' -not -path '*esbuild*' | sort | xargs tail -v -n +1) > $@
