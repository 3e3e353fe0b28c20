"""Deciding what restyling does to a document, from the document model; `docstyle.word` then does it."""
