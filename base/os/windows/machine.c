#include "base/os/machine.h"

#include "base/map.h"
#include "base/os/windows/win32.h"

#include <ntsecapi.h>

void os_host_name(char *name, size_t size) {
  wchar_t wide[256] = L"";
  GetComputerNameExW(ComputerNamePhysicalDnsHostname, wide, &(DWORD){COUNT_OF(wide)});
  FREED char *text = narrow(wide);
  memset(name, 0, size);
  snprintf(name, size, "%s", text ? text : "");
}

/* GetVersionEx tells only of the versions that a program's manifest lists. */
void os_version(char *text, size_t size) {
  typedef LONG NTAPI version_reader(OSVERSIONINFOW *);
  typedef const char *wine_version(void);
  OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
  LOADED_FUNCTION(version_reader *, L"ntdll.dll", "RtlGetVersion")(&version);
  wine_version *wine = LOADED_FUNCTION(wine_version *, L"ntdll.dll", "wine_get_version");
  snprintf(text, size, "Windows %lu.%lu.%lu%s%s", version.dwMajorVersion, version.dwMinorVersion,
           version.dwBuildNumber, wine ? " under Wine " : "", wine ? wine() : "");
}

/* Windows has no such id. It has one for the installation, which clones share, and counts boots. */
void os_boot_id(uint8_t id[16]) {
  struct {
    char installation[64];
    char host[256];
    DWORD boots;
  } facts = {0};
  RegGetValueA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Microsoft\\Cryptography", "MachineGuid",
               RRF_RT_REG_SZ, NULL, facts.installation, &(DWORD){sizeof facts.installation});
  RegGetValueA(HKEY_LOCAL_MACHINE,
               "SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Memory Management\\"
               "PrefetchParameters",
               "BootId", RRF_RT_REG_DWORD, NULL, &facts.boots, &(DWORD){sizeof facts.boots});
  os_host_name(facts.host, sizeof facts.host);
  const uint64_t halves[] = {map_hash(1, &facts, sizeof facts), map_hash(2, &facts, sizeof facts)};
  memcpy(id, halves, sizeof halves);
}

uint64_t os_pid_namespace(void) {
  return 0;
}

void os_random(uint8_t bytes[16]) {
  RtlGenRandom(bytes, 16);
}
