"""Find the parties, defined terms, cross-references and term of a contract."""
