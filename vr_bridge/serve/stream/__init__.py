"""The stream of messages to each client, over a WebSocket or over plain requests."""
