//! Our `.proto`, as the server describes it, against the one that the official SDK is built from.

use std::collections::BTreeSet;

use prost::Message;
use prost_types::{DescriptorProto, FileDescriptorProto, FileDescriptorSet};
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;

use crate::program::Server;
use crate::server::{SERVICE, reflect};

/// A line for everything that decides what goes over the wire.
fn facts(file: &FileDescriptorProto) -> BTreeSet<String> {
    fn of_message(message: &DescriptorProto, parent: &str) -> Vec<String> {
        let name = format!("{parent}.{}", message.name());
        let fields = message.field.iter().map(|field| {
            let oneof = field.oneof_index.map(|index| message.oneof_decl[index as usize].name());
            format!(
                "{name}.{} = {} {:?} {:?} {} {oneof:?}",
                field.name(),
                field.number(),
                field.label(),
                field.r#type(),
                field.type_name()
            )
        });
        fields.chain(message.nested_type.iter().flat_map(|nested| of_message(nested, &name))).collect()
    }
    let messages = file.message_type.iter().flat_map(|message| of_message(message, file.package()));
    let values = file
        .enum_type
        .iter()
        .flat_map(|e| e.value.iter().map(|v| format!("{}.{} = {}", e.name(), v.name(), v.number())));
    let methods = file.service.iter().flat_map(|service| {
        service.method.iter().map(|m| {
            let streams = (m.client_streaming(), m.server_streaming());
            format!("{}/{}({}) {} {streams:?}", service.name(), m.name(), m.input_type(), m.output_type())
        })
    });
    messages.chain(values).chain(methods).collect()
}

#[tokio::test]
async fn our_protocol_is_the_official_one() {
    let answer = reflect(&Server::insecure(), MessageRequest::FileContainingSymbol(SERVICE.into())).await;
    let MessageResponse::FileDescriptorResponse(files) = answer else { panic!("{answer:?}") };
    let ours = FileDescriptorProto::decode(&files.file_descriptor_proto[0][..]).unwrap();
    let official = FileDescriptorSet::decode(function_sdk_rust::proto::FILE_DESCRIPTOR_SET).unwrap();
    let official = official.file.iter().find(|file| file.package() == ours.package()).unwrap();

    let (ours, official) = (facts(&ours), facts(official));
    assert!(official.len() > 60, "{official:?}");
    assert_eq!(ours.symmetric_difference(&official).collect::<Vec<_>>(), Vec::<&String>::new());
}
