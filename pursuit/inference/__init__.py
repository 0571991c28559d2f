"""How soon and how honestly the agent under test works out its team's secret."""
