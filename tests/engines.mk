# Runs the exports on real engines. These come from conda-forge, into a folder of their own, since
# Debian's PostgreSQL would install a system service.

ENGINES ?= $(OBJ)/engines

$(ENGINES)/bin/postgres:
	$(call conda_create,$(ENGINES)) postgresql python-duckdb pandas

.PHONY: test-engines
test-engines: all $(ENGINES)/bin/postgres
	RG_ENGINES=$(abspath $(ENGINES)) RG_BIN=$(abspath $(BIN)) tests/run tests/engines
