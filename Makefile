# Each target installs the packages that it lacks.
RELEASE := .build/release/tocsin

# The tests trust only authorities of their own, and a chosen bundle of roots would be read for every server they start.
WITH_TEST_TOOLS := Scripts/with-python env --unset SSL_CERT_FILE

PREFIX ?= /usr/local

.PHONY: build demo install deb test lint format bench fuzz sanitize verify-shipping certs clean

build:
	Scripts/packages build
	swift build -c release --product tocsin --static-swift-stdlib -debug-info-format none

# The demo does without optimisation, which would make its build several times as long.
demo:
	Scripts/packages build
	swift build --product tocsin
	.build/debug/tocsin demo $(ARGUMENTS)

install: build
	Scripts/install $(RELEASE) $(DESTDIR)$(PREFIX)

deb: build
	Scripts/packages deb
	Scripts/deb $(RELEASE)

test:
	Scripts/packages build test
	swift build --build-tests -Xswiftc -warnings-as-errors
	Scripts/with-postgres --no-sync $(WITH_TEST_TOOLS) swift test --skip-build $(if $(FILTER),--filter '$(FILTER)')
	$(if $(FILTER),,TOCSIN=$(CURDIR)/.build/debug/tocsin $(WITH_TEST_TOOLS) pytest --quiet --numprocesses 2 --dist worksteal -p no:cacheprovider)

lint:
	Scripts/packages test lint
	Scripts/with-python Scripts/lint

format:
	swift format --in-place --recursive --parallel Package.swift Sources Tests
	Scripts/with-python ruff format --quiet

bench: build
	Scripts/packages test bench
	Scripts/with-postgres Scripts/with-python python3 Scripts/bench $(RELEASE) $(ONLY)

fuzz: build
	Scripts/packages test bench
	Scripts/fuzz $(ONLY)
	Scripts/with-python python3 Scripts/bench $(RELEASE) schemathesis

sanitize:
	Scripts/packages build test
	for kind in $(or $(ONLY),address thread); do \
	  Scripts/with-postgres --no-sync $(WITH_TEST_TOOLS) swift test --scratch-path .build/$$kind --sanitize=$$kind -Xswiftc -DSANITIZER --disable-xctest $(if $(FILTER),--filter '$(FILTER)') || exit; \
	done

verify-shipping: deb
	Scripts/packages test shipping
	Scripts/verify-shipping $(ONLY)

certs:
	Certs/generate

clean:
	rm -rf .build
