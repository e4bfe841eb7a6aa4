# Everything is set up in .venv on first use. `make test EXTRAS=dev,cluster,ja` adds GiNZA.
PYTHON ?= python3
PYTEST_FLAGS ?= -n auto --maxprocesses 4 --dist worksteal
EXTRAS ?= dev,cluster
PLATFORMS ?= manylinux_2_17_x86_64 manylinux_2_17_aarch64 win_amd64 \
	macosx_11_0_x86_64 macosx_11_0_arm64
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)

BIN := $(VENV)/bin
CYTHON_FILES := $(shell find colloc_fast taxonomy -name '*.pyx' -o -name '*.pxd')
EXTENSIONS := $(subst /,.,$(basename $(filter %.pyx,$(CYTHON_FILES))))
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check
INSTALLED := $(VENV)/installed
BUILT := $(VENV)/built
WITH_EXTRAS := $(VENV)/with-$(EXTRAS)
# Installing `.[extra]` would compile the extensions again.
LIST_EXTRAS := import tomllib; \
	extras = tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]; \
	print(*(line for name in "$(EXTRAS)".split(",") for line in extras[name]), sep="\n")

# Emulation is slow, so ARM gets the tests that compare vector code and scores with their twins.
ARM_TESTS := tests/corpus/test_twin.py tests/mining/test_core.py tests/documents/test_plain.py \
	tests/search/test_against_twin.py tests/taxonomy/test_cosine.py \
	tests/taxonomy/extraction/test_kernels.py tests/corpus/parse/test_builtin.py
KERNEL_TESTS := tests/corpus tests/mining tests/search tests/documents/test_plain.py \
	tests/taxonomy/test_cosine.py tests/taxonomy/test_heads.py tests/taxonomy/test_weights.py \
	tests/taxonomy/store/test_sightings.py tests/taxonomy/extraction \
	--ignore-glob "tests/corpus/parse/test_co*" --ignore tests/corpus/parse/test_run.py

.PHONY: build demo weights test floors lint sanitize wheels wheel-check bench clean

build: $(BUILT)

demo: $(BUILT)
	$(BIN)/colloc mine examples/papers --gapped --min-size 3
	$(BIN)/colloc show 挙げられる examples/papers
	rm -f build/demo.db
	$(BIN)/taxonomy harvest examples/animals-and-sports.txt --db build/demo.db
	$(BIN)/taxonomy senses bat --db build/demo.db

weights: $(BUILT)
	$(BIN)/python -m colloc_fast.corpus.parse.builtin.training ../shared/data

test: $(WITH_EXTRAS) $(BUILT)
	$(BIN)/pytest $(PYTEST_FLAGS) $(TESTS)

floors: $(WITH_EXTRAS) $(BUILT)
	bash .ci/floors $(PYTEST_FLAGS) $(TESTS)

lint: $(WITH_EXTRAS) $(BUILT)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(CYTHON_FILES)
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml $(EXTENSIONS)

sanitize: $(WITH_EXTRAS)
	bash .ci/sanitize $(PYTEST_FLAGS) $(KERNEL_TESTS) tests/dictionary tests/report \
		tests/common/test_tables.py tests/cluster/test_partitions.py

# Into dist/. The files gathered for an earlier wheel are removed, as some may have left the source.
wheels: $(WITH_EXTRAS)
	for platform in $(PLATFORMS); do \
		rm -rf build/$$platform/lib.* dist/*-$$platform.whl && \
		WHEEL_PLATFORM=$$platform $(BIN)/python -m build --quiet --wheel --no-isolation || exit; \
	done

wheel-check: PLATFORMS := $(filter-out macosx%,$(PLATFORMS))
wheel-check: $(BUILT) wheels
	bash .ci/source-check
	bash .ci/wheel-check dist/*-manylinux_2_17_x86_64.whl $(PYTEST_FLAGS) $(KERNEL_TESTS) \
		tests/test_same_bytes.py
	bash .ci/wheel-check dist/*-manylinux_2_17_aarch64.whl $(PYTEST_FLAGS) $(ARM_TESTS)
	bash .ci/wine dist/*-win_amd64.whl

bench: $(WITH_EXTRAS) $(BUILT)
	$(BIN)/pytest benches

clean:
	rm -rf $(VENV) build dist *.egg-info
	find colloc_fast taxonomy -name '*.so' -delete

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --upgrade pip setuptools Cython
	$(INSTALL) --no-build-isolation --editable .
	touch $@ $(BUILT)

$(WITH_EXTRAS): $(INSTALLED)
	$(BIN)/python -c '$(LIST_EXTRAS)' >$@.txt
	$(INSTALL) --requirement $@.txt
	touch $@

$(BUILT): $(CYTHON_FILES) colloc_fast/platform.h setup.py | $(INSTALLED)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@
