Down
Right
Down
Down
Rigth
Right
