"""The default learner: terms come from the term model, whether or not a pattern has reached them."""
