unsigned hash_name(const char* name) {
  unsigned hash = 5381;
  for (int i = 0; name[i] != '\0'; i++) hash = hash * 33 + (unsigned char)name[i];
  return hash;
}
