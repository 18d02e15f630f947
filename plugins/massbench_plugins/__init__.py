"""The built-in models, learners and benchmarks, each registered by entry point."""
