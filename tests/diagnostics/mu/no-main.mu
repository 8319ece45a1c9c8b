fn mian -> _: int {
  return 0
}
