"""Training the lifter: motion, put on varied bodies before varied cameras, through a model of the detector."""
