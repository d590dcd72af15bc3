"""Many contracts: finding them, running them in processes or on Ray, and writing the results."""
