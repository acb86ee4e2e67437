"""One port for the stream and the pages."""
