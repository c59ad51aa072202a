#include "base/os/windows/security.h"

#include "base/os/threads.h"

#include <aclapi.h>
#include <sddl.h>

#define PRIVATE_ENTRIES "(A;OICI;FA;;;%s)(A;OICI;FA;;;BA)(A;OICI;FA;;;SY)"

/* What GetTokenInformation gives for a user or an integrity level. */
union token_sid {
  SID_AND_ATTRIBUTES first;
  char room[sizeof(SID_AND_ATTRIBUTES) + SECURITY_MAX_SID_SIZE];
};

static struct {
  char *name; /* such as S-1-5-21-...; NULL if it is not known */
  uint32_t number;
  SECURITY_ATTRIBUTES private_access;
} user;

static uint32_t last_part_of(PSID sid) {
  UCHAR count = *GetSidSubAuthorityCount(sid);
  return count ? *GetSidSubAuthority(sid, count - 1U) : 0;
}

static uint32_t number_of(PSID sid) {
  bool is_service =
      *GetSidSubAuthorityCount(sid) && *GetSidSubAuthority(sid, 0) == SECURITY_SERVICE_ID_BASE_RID;
  bool is_system = IsWellKnownSid(sid, WinBuiltinAdministratorsSid) ||
                   IsWellKnownSid(sid, WinLocalSystemSid) || is_service;
  return is_system ? 0 : last_part_of(sid);
}

static bool read_token(HANDLE process, TOKEN_INFORMATION_CLASS kind, union token_sid *sid) {
  HANDLE token = NULL;
  if (!OpenProcessToken(process, TOKEN_QUERY, &token))
    return false;
  bool is_read = GetTokenInformation(token, kind, sid, sizeof *sid, &(DWORD){0});
  CloseHandle(token);
  return is_read;
}

/* Free it with LocalFree. */
static PSECURITY_DESCRIPTOR private_descriptor_with(const char *more_entries) {
  char text[512];
  PSECURITY_DESCRIPTOR descriptor = NULL;
  if (!user.name)
    return NULL;
  snprintf(text, sizeof text, "O:%sD:P" PRIVATE_ENTRIES "%s", user.name, user.name, more_entries);
  ConvertStringSecurityDescriptorToSecurityDescriptorA(text, SDDL_REVISION_1, &descriptor, NULL);
  return descriptor;
}

static void find_user(void) {
  union token_sid sid;
  if (!read_token(GetCurrentProcess(), TokenUser, &sid))
    return;
  user.number = number_of(sid.first.Sid);
  ConvertSidToStringSidA(sid.first.Sid, &user.name);
  user.private_access =
      (SECURITY_ATTRIBUTES){sizeof user.private_access, private_descriptor_with(""), FALSE};
}

static void know_user(void) {
  static struct os_once once;
  os_call_once(&once, find_user);
}

uint32_t own_user_number(void) {
  know_user();
  return user.number;
}

SECURITY_ATTRIBUTES *private_access(void) {
  know_user();
  errno = EACCES;
  return user.private_access.lpSecurityDescriptor ? &user.private_access : NULL;
}

static void widen_access(HANDLE file, const char *entries, SECURITY_INFORMATION inheritance) {
  know_user();
  PSECURITY_DESCRIPTOR descriptor = private_descriptor_with(entries);
  ACL *list = NULL;
  if (descriptor && GetSecurityDescriptorDacl(descriptor, &(BOOL){0}, &list, &(BOOL){0}))
    SetSecurityInfo(file, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | inheritance, NULL, NULL, list,
                    NULL);
  LocalFree(descriptor);
}

void let_directory_decide(HANDLE file) {
  widen_access(file, "", UNPROTECTED_DACL_SECURITY_INFORMATION);
}

void let_everyone_read(HANDLE file) {
  widen_access(file, "(A;;FR;;;WD)", PROTECTED_DACL_SECURITY_INFORMATION);
}

static bool is_any_user(PSID sid) {
  return IsWellKnownSid(sid, WinWorldSid) || IsWellKnownSid(sid, WinBuiltinUsersSid) ||
         IsWellKnownSid(sid, WinAuthenticatedUserSid) || IsWellKnownSid(sid, WinInteractiveSid);
}

/* In a directory, the two rights to write are those to add a file and a directory. */
static unsigned permissions_of_others(ACL *list) {
  ACCESS_MASK rights = 0;
  ACCESS_ALLOWED_ACE *entry = NULL;
  for (DWORD at = 0; list && GetAce(list, at, (void **)&entry); at++)
    if (entry->Header.AceType == ACCESS_ALLOWED_ACE_TYPE &&
        !(entry->Header.AceFlags & INHERIT_ONLY_ACE) && is_any_user(&entry->SidStart))
      rights |= entry->Mask;
  bool reads = !list || rights & FILE_READ_DATA;
  bool writes = !list || rights & (FILE_WRITE_DATA | FILE_APPEND_DATA);
  return (reads ? OTHERS_READ | GROUP_READS : 0U) | (writes ? OTHERS_WRITE | GROUP_WRITES : 0U);
}

/* GetSecurityInfo would load another DLL into the program. */
void read_access(HANDLE file, struct file_status *status) {
  const SECURITY_INFORMATION wanted = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
  DWORD size = 0;
  GetKernelObjectSecurity(file, wanted, NULL, 0, &size);
  FREED PSECURITY_DESCRIPTOR descriptor = size ? malloc(size) : NULL;
  PSID owner = NULL;
  ACL *list = NULL;
  status->owner = UINT32_MAX;
  if (!descriptor || !GetKernelObjectSecurity(file, wanted, descriptor, size, &size))
    return;
  GetSecurityDescriptorOwner(descriptor, &owner, &(BOOL){0});
  GetSecurityDescriptorDacl(descriptor, &(BOOL){0}, &list, &(BOOL){0});
  status->owner = owner ? number_of(owner) : 0;
  status->permissions |= permissions_of_others(list);
}

bool is_elevated(HANDLE process) {
  union token_sid level;
  return read_token(process, TokenIntegrityLevel, &level) &&
         last_part_of(level.first.Sid) > SECURITY_MANDATORY_MEDIUM_RID;
}
