# Everything is set up in .venv on first use. `make test EXTRAS=dev,cluster,ja` adds GiNZA.
PYTHON ?= python3
EXTRAS ?= dev,cluster
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)

BIN := $(VENV)/bin
CYTHON_FILES := $(shell find colloc_fast taxonomy -name '*.pyx' -o -name '*.pxd')
EXTENSIONS := $(subst /,.,$(basename $(filter %.pyx,$(CYTHON_FILES))))
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check
INSTALLED := $(VENV)/installed
BUILT := $(VENV)/built
WITH_EXTRAS := $(VENV)/with-$(EXTRAS)

.PHONY: build demo test lint sanitize wheel-check bench clean

build: $(BUILT)

demo: $(BUILT)
	$(BIN)/colloc mine examples/papers.conllu --gapped --min-size 3
	$(BIN)/colloc show 挙げられる examples/papers.conllu
	rm -f build/demo.db
	$(BIN)/taxonomy harvest examples/animals-and-sports.txt --db build/demo.db
	$(BIN)/taxonomy senses bat --db build/demo.db

test: $(WITH_EXTRAS) $(BUILT)
	$(BIN)/pytest

lint: $(WITH_EXTRAS) $(BUILT)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(CYTHON_FILES)
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml $(EXTENSIONS)

sanitize: $(WITH_EXTRAS)
	bash .ci/sanitize

wheel-check: $(WITH_EXTRAS)
	bash .ci/wheel-check

bench: $(WITH_EXTRAS) $(BUILT)
	$(BIN)/pytest benches

clean:
	rm -rf $(VENV) build *.egg-info
	find colloc_fast taxonomy -name '*.so' -delete

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --upgrade pip setuptools Cython
	$(INSTALL) --no-build-isolation --editable .
	touch $@ $(BUILT)

$(WITH_EXTRAS): $(INSTALLED)
	$(INSTALL) --no-build-isolation --editable '.[$(EXTRAS)]'
	touch $@

$(BUILT): $(CYTHON_FILES) setup.py | $(INSTALLED)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@
