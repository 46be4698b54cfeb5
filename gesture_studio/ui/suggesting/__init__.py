"""Suggesting in the window: choosing a selector, running it, and looking into its runs."""
