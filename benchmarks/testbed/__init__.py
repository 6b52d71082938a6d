"""What the checks of docs/guides/cluster.md set up: environments, hosts and servers."""
