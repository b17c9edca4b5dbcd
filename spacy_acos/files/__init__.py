"""Tables in and out: CSV, TSV, xlsx, JSONL, Parquet and plain text."""
