"""Tables in and out: CSV, TSV, xlsx, JSON, Parquet and plain text."""
