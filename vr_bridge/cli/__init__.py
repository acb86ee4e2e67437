"""Arguments, progress bars and messages. Modules here import the rest inside their commands, so that help is quick."""
