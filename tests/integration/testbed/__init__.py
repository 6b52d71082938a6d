"""What the integration tests set up: environments, hosts and servers."""
