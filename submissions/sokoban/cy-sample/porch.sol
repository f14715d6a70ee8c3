Down, Right, Right, Right, Right
