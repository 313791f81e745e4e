"""What the first Amiga release and Langston's game share, where 2.0 differs from both."""
