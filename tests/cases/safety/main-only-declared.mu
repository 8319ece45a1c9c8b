# Nothing defines it.
sig main -> _/ebx: int  #~ error missing-main
