"""The first stage: from a file or DataFrame to a `Sheet` of cells."""
