fn test-nothing {
}
