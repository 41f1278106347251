# Every target does its own set-up.
.PHONY: build test lint rules format reference bench bench-scaling bench-calls bench-search check-trees graph package try-package

REPO ?= .
# TypeScript 7 checks ten times as fast. The linter still needs the API of version 5.
TSC = node node_modules/typescript-checker/bin/tsc

# No dependency needs its install script here: brain compiles what it needs of the grammars itself.
node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts
	touch $@

build: node_modules/.package-lock.json
	node scripts/build.mjs
	node scripts/run.mjs scripts/compile-addon.ts

graph: build
	node dist/brain.js pipeline run --project "$(REPO)"

test: build
	npx vitest run $(VITEST_FLAGS)

lint: node_modules/.package-lock.json
	$(TSC)
	$(TSC) --project web/app
	npx eslint .
	node scripts/run.mjs scripts/lint/circles.ts
	npx prettier --check --log-level warn .

rules: build
	node dist/brain.js pipeline run --changed --skip embed,history --quiet >/dev/null
	node dist/brain.js check

format: node_modules/.package-lock.json
	npx prettier --write --log-level warn .

reference: build
	node scripts/run.mjs scripts/reference.ts

bench: build
	node scripts/run.mjs bench/main.ts "$(REPO)" $(BENCH_FLAGS)

bench-scaling: build
	node scripts/run.mjs bench/scaling.ts $(BENCH_FLAGS)

bench-calls: build
	node scripts/run.mjs bench/calls.ts $(CLONES) $(GOLD) $(BENCH_FLAGS)

bench-search: build
	node scripts/run.mjs bench/questions.ts $(CLONES) $(GOLD) $(BENCH_FLAGS)

# Node is not built with AddressSanitizer, whose library must be the first that a process loads.
check-trees: build
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so)" ASAN_OPTIONS=detect_leaks=0 \
	  node scripts/run.mjs bench/trees.ts "$(REPO)" $(BENCH_FLAGS)

package: build
	npm pack

try-package: build
	node scripts/try-package.mjs
