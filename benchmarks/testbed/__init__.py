"""What the checks of docs/cluster.md set up: environments, hosts and servers."""
