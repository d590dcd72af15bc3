"""The LLM benchmark: prompts, an OpenAI-compatible client, and parsers for the replies."""
