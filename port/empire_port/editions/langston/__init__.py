"""Peter Langston's Empire of 1978, from its manual."""
