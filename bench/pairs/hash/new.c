unsigned hash_name(const char* name) {
  unsigned hash = 5381;
  while (*name) hash += (hash << 5) + (unsigned char)*name++;
  return hash;
}
