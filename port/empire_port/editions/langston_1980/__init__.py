"""Peter Langston's Empire, exactly as in his Export Version of 16 June 1980 for the PDP-11."""
