"""Pipeline components. Every `Language()` imports them, so they stay light."""
