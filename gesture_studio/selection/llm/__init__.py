"""Selection by a language model, on any server that speaks the OpenAI chat protocol."""
