# Each target installs the packages that it lacks.
RELEASE := .build/release/tocsin

.PHONY: build demo test lint format bench certs clean

build:
	Scripts/packages build
	swift build -c release --product tocsin

demo: build
	$(RELEASE) demo

test:
	Scripts/packages build test
	swift build --build-tests -Xswiftc -warnings-as-errors
	Scripts/with-postgres Scripts/with-python swift test --skip-build --no-parallel $(if $(FILTER),--filter '$(FILTER)')
	$(if $(FILTER),,TOCSIN=$(CURDIR)/.build/debug/tocsin Scripts/with-python pytest --quiet -p no:cacheprovider Tests/Browser)

lint:
	Scripts/packages test lint
	Scripts/with-python Scripts/lint

format:
	swift format --in-place --recursive --parallel Package.swift Sources Tests
	Scripts/with-python ruff format --quiet

bench: build
	Scripts/packages test bench
	Scripts/with-postgres Scripts/with-python python3 Scripts/bench $(RELEASE) $(ONLY)

certs:
	Certs/generate

clean:
	rm -rf .build
