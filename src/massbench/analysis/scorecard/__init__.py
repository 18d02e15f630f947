"""One model on every test that is fair for it, beside the best that has been published."""
