"""What differs between Unix and Windows."""
