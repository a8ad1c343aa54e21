GO ?= go
EXE := $(shell $(GO) env GOEXE)
SETUP := sh packaging/setup.sh
LINT := $(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# Go turns cgo off when it finds no C compiler, and SQLite would then fail only when it is opened.
export CGO_ENABLED := 1

.PHONY: run build headless test race fuzz bench lint windows arm64 package clean

# With no display there is no window to build, which spares a server the graphics libraries.
ifeq ($(shell uname -s)$(DISPLAY),Linux)
run: headless
	@$(SETUP) engine
	bin/lastpiece-headless$(EXE) $(ARGS)
else
run:
	@$(SETUP) compiler graphics engine
	@$(MAKE) --no-print-directory build
	bin/lastpiece$(EXE) $(ARGS)
endif

build:
	@$(SETUP) compiler graphics
	@test -e bin/lastpiece$(EXE) || echo "The first build of the window can take five minutes."
	$(GO) build -o bin/lastpiece$(EXE) .

headless:
	@$(SETUP) compiler
	$(GO) build -tags headless -o bin/lastpiece-headless$(EXE) .

# The tag "ci" gives Fyne a software driver, so that the tests need no display. One test builds the window, which is slow at first.
test:
	@$(SETUP) compiler graphics engine referee screen
	$(GO) test -tags ci -timeout 30m ./...

# The rules have no concurrent code, and the end-to-end tests do their work in another process.
race:
	@$(SETUP) compiler graphics engine referee
	$(GO) test -tags ci -race $$($(GO) list ./... | grep -Ev '^lastpiece/(board|internal)|/e2e$$')

# Go fuzzes one target at a time. What fails is saved in the package's testdata, and is a test from then on.
FUZZ_TIME ?= 2m

fuzz:
	@$(SETUP) compiler graphics
	git grep '^func Fuzz' -- '*_test.go' | sed 's|/[^/]*:func | |; s|(.*||' | while read -r folder target; do \
		$(GO) test -tags ci "./$$folder" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 5s || exit; \
	done

bench:
	@$(SETUP) compiler
	$(GO) test -run '^$$' -bench 'Perft|Suite' ./board ./enginepool/prover

# Shows that all but Fyne's OpenGL driver compiles for Windows.
windows:
	@$(SETUP) compiler windows
	GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc $(GO) vet -tags ci ./...

# Runs the net's ARM64 code in an emulator.
arm64:
	@$(SETUP) emulator
	CGO_ENABLED=0 GOARCH=arm64 $(GO) vet ./enginepool/nnue ./enginepool/internal/cacheline
	CGO_ENABLED=0 GOARCH=arm64 $(GO) test -exec qemu-aarch64 -run 'VectorCode|AnOpeningIsProven' ./enginepool/nnue ./enginepool/prover

lint:
	@$(SETUP) compiler graphics
	@test -z "$$(gofmt -l .)" || { gofmt -d .; exit 1; }
	$(GO) vet -tags ci ./...
	$(LINT) run --build-tags ci ./...
	$(LINT) run --build-tags headless . ./app

# PACKAGES may also hold windows-headless.
PACKAGES ?= deb linux linux-headless windows

package:
	@$(SETUP) compiler archives $(if $(filter deb linux,$(PACKAGES)),graphics) $(if $(filter windows%,$(PACKAGES)),windows)
	GO="$(GO)" sh packaging/package.sh $(PACKAGES)

clean:
	rm -rf bin dist
