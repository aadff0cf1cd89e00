"""What the workflow needs to run the library as cached jobs."""
