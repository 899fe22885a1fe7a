# The tools of the browser tests, which .ci/steps/35-page runs.

PAGE_TOOLS = $(BUILD)/page/node_modules

.PHONY: page-tools playground-picture

page-tools: $(PAGE_TOOLS)/.package-lock.json

$(PAGE_TOOLS)/.package-lock.json: tests/page/package.json tests/page/package-lock.json
	@mkdir -p $(BUILD)/page
	cp $^ $(BUILD)/page
	npm ci --prefix $(BUILD)/page --silent --ignore-scripts --no-audit --no-fund

# Remakes docs/playground.png. Needs chromium and pngquant.
playground-picture: web page-tools
	SITE=$(BUILD)/web NODE_PATH=$(PAGE_TOOLS) CHROMIUM=$${CHROMIUM:-$$(command -v chromium)} \
	    node tests/page/picture.cjs > $(BUILD)/playground.png
	pngquant --force --strip --nofs --output docs/playground.png 128 $(BUILD)/playground.png
