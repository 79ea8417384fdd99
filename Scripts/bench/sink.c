// A provider that costs next to nothing, so that a benchmark measures the sender. It answers every request with 200.
//
//   sink CERTIFICATE KEY DELAY_MS ECHO
//
// It prints its port. For each line on standard input it prints the pushes since the line before, and when each of
// these came: the first of them, and every probe. With ECHO it decodes headers to give the apns-id back.
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <nghttp2/nghttp2.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STREAMS = 1000, RING = 1024, ID_SIZE = 36, PROBES = 1 << 16 };
static const char probe[] = "{\"aps\":{\"alert\":{\"body\":\"probe";

static SSL_CTX *context;
static double delay;
static int echoes;
// Guards the four figures below, which every connection's thread writes and the main thread takes.
static pthread_mutex_t tally = PTHREAD_MUTEX_INITIALIZER;
static long pushes, probe_count;
static double first_at, probe_at[PROBES];

typedef struct {
  uint8_t input[1 << 17], output[1 << 18];
  size_t output_size;
  struct { uint32_t stream; double at; } due[RING];
  uint8_t ids[RING][ID_SIZE];
  unsigned head, tail;
  nghttp2_hd_inflater *inflater;
} Connection;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static void put(Connection *c, int type, int flags, uint32_t stream, const void *payload, size_t size) {
  uint8_t header[9] = {0, size >> 8, size, type, flags, stream >> 24, stream >> 16, stream >> 8, stream};
  memcpy(c->output + c->output_size, header, 9);
  memcpy(c->output + c->output_size + 9, payload, size);
  c->output_size += 9 + size;
}

static void widen_window(Connection *c, uint32_t bytes) {
  put(c, NGHTTP2_WINDOW_UPDATE, 0, 0, &(uint32_t){htonl(bytes)}, 4);
}

static void remember_id(Connection *c, uint32_t stream, const uint8_t *block, size_t size) {
  for (int flags = 0; !(flags & NGHTTP2_HD_INFLATE_FINAL);) {
    nghttp2_nv field;
    ssize_t used = nghttp2_hd_inflate_hd2(c->inflater, &field, &flags, block, size, 1);
    if (used < 0) return;
    block += used, size -= used;
    if ((flags & NGHTTP2_HD_INFLATE_EMIT) && !strcmp((char *)field.name, "apns-id") && field.valuelen == ID_SIZE)
      memcpy(c->ids[stream / 2 % RING], field.value, ID_SIZE);
  }
  nghttp2_hd_inflate_end_headers(c->inflater);
}

// Deals with the whole frames among `size` bytes of input, and returns how many bytes they had.
static size_t take_frames(Connection *c, size_t offset, size_t size) {
  uint32_t data = 0;
  long ended = 0, probes = 0;
  double time = now();
  while (offset + 9 <= size) {
    const uint8_t *frame = c->input + offset, *payload = frame + 9;
    size_t length = frame[0] << 16 | frame[1] << 8 | frame[2];
    if (offset + 9 + length > size) break;
    offset += 9 + length;
    uint32_t stream = frame[5] << 24 | frame[6] << 16 | frame[7] << 8 | frame[8];
    int type = frame[3], first_flag = frame[4] & 1;
    if (type == NGHTTP2_SETTINGS && !first_flag) put(c, type, 1, 0, "", 0);
    if (type == NGHTTP2_PING && !first_flag) put(c, type, 1, 0, payload, 8);
    if (type == NGHTTP2_HEADERS && echoes) remember_id(c, stream, payload, length);
    if (type != NGHTTP2_DATA) continue;
    data += length;
    if (length >= sizeof probe && !memcmp(payload, probe, sizeof probe - 1)) probes++;
    if (!first_flag) continue;
    c->due[c->tail % RING].stream = stream, c->due[c->tail++ % RING].at = time + delay;
    ended++;
  }
  pthread_mutex_lock(&tally);
  if (ended && !pushes) first_at = time;
  pushes += ended;
  for (; probes && probe_count < PROBES; probes--) probe_at[probe_count++] = time;
  pthread_mutex_unlock(&tally);
  if (data) widen_window(c, data);
  return offset;
}

static void answer_due(Connection *c) {
  uint8_t block[11 + ID_SIZE] = "\x88\x00\x07" "apns-id\x24";
  for (double time = now(); c->head != c->tail && c->due[c->head % RING].at <= time; c->head++) {
    uint32_t stream = c->due[c->head % RING].stream;
    if (echoes) memcpy(block + 11, c->ids[stream / 2 % RING], ID_SIZE);
    put(c, NGHTTP2_HEADERS, NGHTTP2_FLAG_END_STREAM | NGHTTP2_FLAG_END_HEADERS, stream, block, echoes ? sizeof block : 1);
  }
}

static void *serve(void *argument) {
  int socket = (long)argument;
  SSL *tls = SSL_new(context);
  Connection *c = calloc(1, sizeof *c);
  nghttp2_hd_inflate_new(&c->inflater);
  SSL_set_fd(tls, socket);
  put(c, NGHTTP2_SETTINGS, 0, 0, (uint8_t[]){0, 3, 0, 0, STREAMS >> 8, STREAMS & 255}, 6);
  widen_window(c, 1 << 24);
  size_t size = 0, preface = NGHTTP2_CLIENT_MAGIC_LEN;
  for (int alive = SSL_accept(tls) == 1; alive;) {
    answer_due(c);
    if (c->output_size && SSL_write(tls, c->output, c->output_size) <= 0) break;
    c->output_size = 0;
    if (c->head != c->tail && !SSL_has_pending(tls) && !poll(&(struct pollfd){socket, POLLIN, 0}, 1, 1)) continue;
    int count = SSL_read(tls, c->input + size, sizeof c->input - size);
    alive = count > 0;
    if (!alive || (size += count) < preface) continue;
    size_t used = take_frames(c, preface, size);
    memmove(c->input, c->input + used, size -= used);
    preface = 0;
  }
  nghttp2_hd_inflate_del(c->inflater);
  SSL_free(tls);
  free(c);
  close(socket);
  return NULL;
}

static void *accept_all(void *listener) {
  for (long socket; (socket = accept((long)listener, NULL, NULL)) >= 0;) {
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    pthread_t thread;
    if (!pthread_create(&thread, NULL, serve, (void *)socket)) pthread_detach(thread);
  }
  return NULL;
}

static int choose_h2(SSL *tls, const uint8_t **name, uint8_t *size, const uint8_t *offer, unsigned offer_size, void *_) {
  *name = (const uint8_t *)"h2", *size = 2;
  return SSL_TLSEXT_ERR_OK;
}

int main(int count, char **arguments) {
  if (count != 5) return 2;
  signal(SIGPIPE, SIG_IGN);
  delay = atoi(arguments[3]) / 1000.0, echoes = atoi(arguments[4]);
  context = SSL_CTX_new(TLS_server_method());
  SSL_CTX_set_alpn_select_cb(context, choose_h2, NULL);
  SSL_CTX_set_read_ahead(context, 1);
  SSL_CTX_set_default_read_buffer_len(context, 1 << 16);
  long listener = socket(AF_INET, SOCK_STREAM, 0);
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  pthread_t thread;
  if (SSL_CTX_use_certificate_chain_file(context, arguments[1]) != 1 ||
      SSL_CTX_use_PrivateKey_file(context, arguments[2], SSL_FILETYPE_PEM) != 1 ||
      bind(listener, (struct sockaddr *)&address, size) || listen(listener, 128) ||
      getsockname(listener, (struct sockaddr *)&address, &size) || pthread_create(&thread, NULL, accept_all, (void *)listener))
    return 1;
  printf("%d\n", ntohs(address.sin_port));
  for (char line[8]; !fflush(stdout) && fgets(line, sizeof line, stdin); puts("")) {
    pthread_mutex_lock(&tally);
    printf("%ld %f", pushes, first_at);
    for (long index = 0; index < probe_count; index++) printf(" %f", probe_at[index]);
    pushes = probe_count = 0;
    pthread_mutex_unlock(&tally);
  }
}
