"""The pooled model. docs/methods.md gives the idea, and each module here its part."""
