"""T5's network, and the engines that decode with it."""
