// Functions whose signatures have changed.
