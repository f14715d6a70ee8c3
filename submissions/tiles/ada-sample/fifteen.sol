path_to_goal: ['Right', 'Up', 'Left', 'Left', 'Left', 'Down', 'Right', 'Up', 'Left', 'Up', 'Up', 'Right', 'Down', 'Left', 'Up', 'Right', 'Right', 'Down', 'Right', 'Down', 'Down']
nodes_expanded: 316
