// What a function is linked with.
