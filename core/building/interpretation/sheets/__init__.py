"""Several plans on a sheet, or on a document's pages, as the storeys of one building."""
